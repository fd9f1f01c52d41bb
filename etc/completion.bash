# Bash completion for crawld, crawlctl and crawld-preview. It reads their --help, so it stays true.

_crawld() {
    local program=$1 word=$2 previous=$3 command= help choices
    COMPREPLY=()

    case $previous in
    -c | --config | -o | --output | --socket | --state-dir) return ;; # bash offers file names
    screen) choices="on off auto" ;;
    *)
        help=$("$program" --help 2>/dev/null)
        choices=$(grep -oE '^  [a-z]+(, [a-z]+)*' <<<"$help" | grep -oE '[a-z]+')
        if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$choices"; then
            command=${COMP_WORDS[1]}
        elif [[ ${program##*/} == crawld && $word == -* ]]; then
            command=run
        fi
        [[ $command ]] && help=$("$program" "$command" --help 2>/dev/null)
        if [[ $command || $word == -* || ! $choices ]]; then
            choices=$(grep -oE -- '--[a-z][a-z-]+' <<<"$help" | sort -u)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _crawld crawld crawlctl crawld-preview
