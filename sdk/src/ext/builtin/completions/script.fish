function %FUNCTION%
    set -lx %VARIABLE% (commandline --current-process --cut-at-cursor | string collect)
    set -l offers (command %CLI% %COMMAND% fish 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        set -lx %FILES% 1
        if not contains -- no (command %CLI% %COMMAND% fish 2>/dev/null)
            __fish_complete_path (commandline --current-token --cut-at-cursor)
        end
    end
end

complete --command %CLI% --no-files --arguments '(%FUNCTION%)'
