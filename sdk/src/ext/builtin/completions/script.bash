%FUNCTION%() {
    local rest
    COMPREPLY=()
    while IFS= read -r rest; do
        if [[ -n $rest ]]; then printf -v rest %q "$rest"; fi
        COMPREPLY+=("$2$rest")
    done < <(%VARIABLE%=${COMP_LINE:0:COMP_POINT} command %CLI% %COMMAND% bash 2>/dev/null)
}
complete -o default -F %FUNCTION% %CLI%
