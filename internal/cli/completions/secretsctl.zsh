#compdef secretsctl
# Completion of secretsctl for zsh.
_secretsctl() {
	local -a lines
	lines=(${(f)"$("${${(Q)words[1]}/#\~/$HOME}" __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
	case $lines in
	:files) compset -P 1 '--*='; _files ;;
	:directories) compset -P 1 '--*='; _files -/ ;;
	*) lines=("${(@)lines/$'\t'/:}"); _describe secretsctl lines ;;
	esac
}
if [[ $funcstack[1] == _secretsctl ]]; then # autoloaded from fpath
	_secretsctl "$@"
else
	compdef _secretsctl secretsctl
fi
