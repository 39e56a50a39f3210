#compdef git-docmancer docmancer
#description one Git memory for all your coding agents

local -a lines=("${(@f)$(git-docmancer __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
local -a offers=("${(@)${(@)lines[1,-2]//:/\\:}//$'\t'/:}")
_describe docmancer offers || { [[ $lines[-1] == :0 ]] && _files }
