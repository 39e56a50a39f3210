# It is read as fish starts, since not every version hands "git docmancer" on to a file of completions.

function __docmancer_offer
	set -l words (commandline -opc)
	set -l at (contains -i docmancer $words; or echo 1)
	set -e words[1..$at]
	set -l lines (git-docmancer __complete $words (commandline -ct) 2>/dev/null)
	string match -v ':*' -- $lines
	or begin
		test "$lines[-1]" = :0; and __fish_complete_path (commandline -ct)
	end
end

complete -c git -n '__fish_seen_subcommand_from docmancer' -f -a '(__docmancer_offer)'
complete -c git-docmancer -c docmancer -f -a '(__docmancer_offer)'
