# shellcheck shell=bash
# Completion of secretsctl for bash.
_secretsctl() {
	local word words=()
	# Readline splits --flag=value at the equals sign, and replaces only the value, $2.
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $word == = ]] || words+=("$word")
	done
	COMPREPLY=()
	compopt +o default 2>/dev/null # bash 3 has no compopt, and falls back to files
	while IFS=$'\t' read -r word _; do
		case $word in
		:files) compopt -o default 2>/dev/null ;;
		:directories) compopt -o dirnames 2>/dev/null ;;
		*) COMPREPLY+=("$word") ;;
		esac
	done < <("${1/#\~/$HOME}" __complete ${words[@]+"${words[@]}"} "$2" 2>/dev/null)
}
complete -o default -F _secretsctl secretsctl
