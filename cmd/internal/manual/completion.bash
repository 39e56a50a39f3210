# Git's completion loads this file for "git docmancer", and calls _git_docmancer.

__docmancer_offer() {
	local line
	COMPREPLY=()
	while IFS= read -r line; do
		case $line in
		:0) compopt -o default 2>/dev/null ;; # files will do
		:*) ;;
		"${*: -1}"*) COMPREPLY+=("$line ") ;;
		esac
	done < <(git-docmancer __completeNoDesc "$@" 2>/dev/null)
}

_git_docmancer() {
	local at=${__git_cmd_idx:-1}
	__docmancer_offer "${words[@]:at+1:cword-at}"
}

__docmancer_alone() {
	__docmancer_offer "${COMP_WORDS[@]:1:COMP_CWORD}"
}

complete -o nospace -F __docmancer_alone git-docmancer docmancer
