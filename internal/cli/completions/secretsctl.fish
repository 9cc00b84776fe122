# Completion of secretsctl for fish.
function __secretsctl_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    type -q $program; or return
    for line in ($program __complete $words[2..-1] "$current" 2>/dev/null)
        switch $line
            case :files # fish completes files for a command that it has no completions for
                complete -C "__secretsctl_files $current"
            case :directories
                complete -C "__secretsctl_files $current" | string match -r '^[^\t]*/(?:\t.*)?$'
            case '*'
                printf '%s\n' $line
        end
    end
end
complete -c secretsctl -e
complete -c secretsctl -f -a '(__secretsctl_complete)'
