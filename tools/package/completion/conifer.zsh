#compdef conifer

local -a candidates
candidates=(${${(f)"$($words[1] complete $words[2,CURRENT-1] 2>/dev/null)"}/$'\t'/:})
[[ $PREFIX == -* ]] || candidates=(${candidates:#-*})
if (( $#candidates )); then
    _describe conifer candidates
else
    _files
fi
