Register-ArgumentCompleter -Native -CommandName %CLI% -ScriptBlock {
    param($typed, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $env:%VARIABLE% = $command.Extent.Text.PadRight($length).Substring(0, $length)
    try { $offers = & %CLI% %COMMAND% powershell } finally { $env:%VARIABLE% = $null }
    foreach ($offer in $offers) {
        $word, $about = $offer -split "`t", 2
        $text = $word
        if ($word -notmatch '^(--[\w-]+|\w[\w./:+-]*)$') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word) + "'"
        }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', "$about ")
    }
}
