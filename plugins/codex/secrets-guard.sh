# secrets-guard for Codex. secretsctl writes this file and replaces it on an update.
# shellcheck shell=bash disable=SC2016
#
# Codex hands over the output of a command that is still running with no hook, so the
# guard has the shell load this file first. The shell replaces itself with secrets-redact,
# which runs the command line in a new shell. Unlike a subshell, that has its own $$, job
# table and traps. Wherever this file returns, the line runs in the current shell.

[ -z "${_guard_active-}" ] || return 0

# In the new shell. Descriptor 9 has the definitions from the first shell's startup files.
if [ -n "${_guard_resume-}" ]; then
	_guard_active=1
	if [ "$_guard_resume" != stateless ]; then
		unset BASH_ENV
		_guard_state=$(</dev/fd/9)
		exec 9<&-
		eval "unset _guard_state; $_guard_state" 2>/dev/null
	fi
	unset _guard_resume
	return 0
fi

_guard_redact='secrets-redact'
[ -x "$_guard_redact" ] || return 0

# _guard_exec RESUME SHELL FLAGS runs $_guard_line. One stream keeps stdout and stderr in order.
# Without --quiet, the model would get the configuration warnings with every command.
_guard_exec() {
	export _guard_line _guard_resume="$1"
	exec "$_guard_redact" --quiet --session "${CODEX_SESSION_ID-}" --last-argument-from _guard_line -- "$2" "$3" 2>&1
}

# Plain sh has no variable for its arguments, which are NAME FLAGS LINE. It cannot print
# its functions either, so a login shell reads its profile again.
if [ -z "${BASH_VERSION-}${ZSH_VERSION-}" ]; then
	[ -r /proc/self/cmdline ] || return 0
	_guard_line=$({ command -p tr '\0' '\n' && echo .; } </proc/self/cmdline) || return 0
	_guard_newline='
'
	_guard_line=${_guard_line#*"$_guard_newline"}
	_guard_flags=${_guard_line%%"$_guard_newline"*}
	_guard_line=${_guard_line#*"$_guard_newline"}
	_guard_line=${_guard_line%"$_guard_newline".}
	case $_guard_flags in -c | -lc) _guard_exec stateless "$0" "$_guard_flags" ;; esac
	return 0
fi

_guard_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
[ -n "$_guard_line" ] || return 0

if [ -n "${ZSH_VERSION-}" ]; then
	if [ ! -e /dev/fd/1 ]; then
		[[ -o login ]] && _guard_exec stateless "$ZSH_ARGZERO" -lc
		_guard_exec stateless "$ZSH_ARGZERO" -c
	fi
	# The eval hides zsh syntax from bash.
	eval 'exec 9< <(
		_guard_options=(${(kv)options})
		emulate -R zsh
		zmodload -L
		for _guard_name in ${(k)parameters}; do
			[[ $_guard_name == _guard_* || ${(tP)_guard_name} == (|*special*) ]] || typeset -p -- $_guard_name
		done
		typeset -p fpath cdpath
		unfunction _guard_exec
		functions
		alias -L
		for _guard_name _guard_value in $_guard_options; do
			[[ $_guard_name == (interactive|monitor|onecmd|shinstdin|singlecommand|stdin|zle) ]] ||
				print -r -- "options[$_guard_name]=$_guard_value"
		done
	)
	# zsh parses the whole line before it loads this file, so a line that uses an alias is parsed later.
	for _guard_name in ${(z)_guard_line}; do
		if [[ -n ${aliases[$_guard_name]-}${galiases[$_guard_name]-} ]]; then
			_guard_line=". ${(q)${(%):-%x}}; eval ${(qq)_guard_line}"
			break
		fi
	done'
	_guard_exec state "$ZSH_ARGZERO" -fc
fi

# Either bash has read no startup file, or it has no process substitution to pass the state through.
if [ ! -e /dev/fd/1 ] || shopt -qo posix || { ! shopt -q login_shell && [ -z "${BASH_ENV-}" ]; }; then
	shopt -q login_shell && _guard_exec stateless "$BASH" -lc
	_guard_exec stateless "$BASH" -c
fi

_guard_print_state() {
	trap -p
	for _guard_name in $(compgen -v); do
		case $_guard_name in
		BASH_ENV) ;;
		_ | _guard_* | BASH* | DIRSTACK | EPOCH* | EUID | FUNCNAME | GROUPS | HISTCMD | LINENO | PIPESTATUS | \
			PPID | RANDOM | SECONDS | SHELLOPTS | SHLVL | SRANDOM | UID) continue ;;
		esac
		declare -p "$_guard_name"
	done
	unset -f _guard_exec _guard_print_state
	echo 'shopt -s extglob' # function bodies may need it to parse
	declare -f
	alias -p
	shopt -p
	shopt -po
}
exec 9< <(_guard_print_state)
# As BASH_ENV, which bash expands, this file defines aliases before the line is parsed.
export BASH_ENV='$_guard_resume'
_guard_exec "${BASH_SOURCE[0]}" "$BASH" -c
