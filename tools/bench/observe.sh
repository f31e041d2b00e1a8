# shellcheck shell=bash
# A first sweep of 100,000 commits, and questions about them, beside git log.

: "${bin:?}" "${scratch:?}"
commits=100000
rounds=3
repo=$scratch/repo
times=$scratch/times
TIMEFORMAT=%R

# A commit every 20 minutes up to now, by one of 50 people. Each changes two of 1,000 files of 10 to 29 lines.
history_stream() {
    awk -v commits=$commits -v now="$EPOCHSECONDS" 'BEGIN {
        srand(1)
        for (n = 1; n <= commits; n++) {
            who = int(rand() * rand() * 50)
            printf "commit refs/heads/main\ncommitter Person%d <p%d@example.com> %d +0000\n", who, who,
                now - (commits - n) * 1200 - 600
            printf "data <<END\nChange number %d of the product\nEND\n", n
            for (change = 0; change < 2; change++) {
                file = int(rand() * 1000)
                printf "M 644 inline part%d/file%d.c\ndata <<END\n", file % 30, file
                for (line = 10 + int(rand() * 20); line > 0; line--)
                    printf "int value_%d_%d = %d;\n", file, line, line % 7 ? line : n
                print "END"
            }
        }
    }'
}

team_by_git() {
    git -C "$repo" log --numstat --format='@%aN' | awk -F '\t' '
        /^@/ { who = substr($0, 2); commits[who]++ }
        NF == 3 { added[who] += $1; removed[who] += $2; files[who]++ }
        END { for (who in commits) print who, commits[who], added[who], removed[who], files[who] }'
}

# timed NAME COMMAND...: keeps its output and adds its seconds under that name.
timed() {
    { time "${@:2}" >"$scratch/$1" 2>"$scratch/log"; } 2>>"$times/$1" || die "$1 failed: $(<"$scratch/log")"
}

median() {
    sort -n "$times/$1" | awk '{ seconds[NR] = $1 } END { print seconds[int((NR + 1) / 2)] }'
}

report() {
    awk -v label="$1" -v ours="$(median "$2")" -v theirs="$(median "$3")" \
        'BEGIN { printf "%-28s %10.3f %10.3f %14.2f %14.1f\n", label, ours, theirs, ours / theirs, theirs / ours }'
}

build "$bin" conifer
conifer=$bin/conifer
export HOME=$scratch CONIFER_HOME=$scratch/home
mkdir "$times"
git init -q -b main "$repo"
history_stream | git -C "$repo" fast-import --quiet
"$conifer" token >/dev/null 2>&1
"$conifer" serve --port 0 --control-port 0 --root "$repo" >"$scratch/host.log" 2>&1 &
host=$!
trap 'kill $host && wait $host' EXIT
until "$conifer" observe sync >/dev/null 2>&1; do
    kill -0 $host || die "the Host did not start: $(<"$scratch/host.log")"
    sleep 0.1
done

for ((round = 0; round < rounds; round++)); do
    ((round == 0)) || "$conifer" observe remove repo >/dev/null
    timed git_numstat git -C "$repo" log --numstat
    timed sweep "$conifer" observe add "$repo"
    ((round > 0)) || timed git_team team_by_git
    for _ in 1 2 3; do
        timed team "$conifer" observe ask team_activity
        timed git_week git -C "$repo" log --since='7 days ago' --format='%H %cI %aN %s'
        timed week "$conifer" observe ask whats_merged_since since=7d
    done
done
cmp <(sort "$scratch/git_team") <(awk 'NR > 1 { print $1, $3, $5, $6, $7 }' "$scratch/team" | sort) ||
    die "the totals differ from git's"

printf '%-28s %10s %10s %14s %14s\n' "$commits commits" "Conifer s" "git s" "Conifer / git" "git / Conifer"
report "first sweep" sweep git_numstat
report "team_activity, all history" team git_team
report "whats_merged_since, a week" week git_week
echo "Target: a first sweep within 1.3 times git's time, and a question on all of history 50 times as fast."
