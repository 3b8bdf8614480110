%FUNCTION%() {
    local rest
    COMPREPLY=()
    while IFS= read -r rest; do
        if [[ -n $rest ]]; then printf -v rest %q "$rest"; fi
        COMPREPLY+=("$2$rest")
    done < <(%VARIABLE%=${COMP_LINE:0:COMP_POINT} command %CLI% %COMMAND% bash 2>/dev/null)
    if (( ${#COMPREPLY[@]} )); then return; fi
    if [[ $(%FILES%=1 %VARIABLE%=${COMP_LINE:0:COMP_POINT} command %CLI% %COMMAND% bash 2>/dev/null) == no ]]; then
        compopt +o default 2>/dev/null
    fi
}
complete -o default -F %FUNCTION% %CLI%
