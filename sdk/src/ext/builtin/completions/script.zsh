#compdef %CLI%

%FUNCTION%() {
    local line="${words[1,CURRENT-1]} $QIPREFIX$PREFIX"
    local -a offers
    offers=(${(f)"$(%VARIABLE%=$line command %CLI% %COMMAND% zsh 2>/dev/null)"})
    if (( $#offers )); then
        _describe argument offers
    elif [[ $(%FILES%=1 %VARIABLE%=$line command %CLI% %COMMAND% zsh 2>/dev/null) != no ]]; then
        _files
    fi
}

compdef %FUNCTION% %CLI%
# Loaded from $fpath, this file is itself the first completion.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then %FUNCTION% "$@"; fi
