Register-ArgumentCompleter -Native -CommandName %CLI%, (%CLI% + '.exe') -ScriptBlock {
    param($typed, $command, $cursor)
    $elements = @($command.CommandElements | Where-Object { $_.Extent.StartOffset -lt $cursor })
    $words = foreach ($element in $elements) {
        $word = if ($element -is [Management.Automation.Language.StringConstantExpressionAst]) { $element.Value } else { $element.Extent.Text }
        "'" + $word.Replace("'", "'\''") + "'"
    }
    if ($elements[-1].Extent.EndOffset -lt $cursor) { $words = @($words) + "''" }
    $encoding = [Console]::OutputEncoding
    try {
        $env:%VARIABLE% = $words -join ' '
        [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
        $offers = & %CLI% %COMMAND% powershell
    } finally {
        $env:%VARIABLE% = $null
        [Console]::OutputEncoding = $encoding
    }
    # Before version 7.3, PowerShell passes a word on without escaping its quotes.
    $isLegacy = (Get-Variable PSNativeCommandArgumentPassing -ValueOnly -ErrorAction Ignore) -notin 'Standard', 'Windows'
    foreach ($offer in $offers) {
        $word, $about = $offer -split "`t", 2
        $text = $word
        if ($isLegacy -and $word -match '"|\\$') {
            $text = '"' + ($word -replace '(\\*)("|$)', '$1$1$2$2') + '"'
        }
        if ($word -notmatch '^(--[\w-]+|\w[\w./:+-]*)$') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'"
        }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', "$about ")
    }
}
