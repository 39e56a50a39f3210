# Fish's completion of git hands "git docmancer" on to this one.
complete -c git-docmancer -f -a '(
	set -l lines (git-docmancer __complete (commandline -opc)[2..-1] (commandline -ct) 2>/dev/null)
	string match -v ":*" -- $lines
	or begin; test "$lines[-1]" = :0; and __fish_complete_path (commandline -ct); end
)'
