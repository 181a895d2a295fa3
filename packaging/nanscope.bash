# Bash completion. It asks the program, so it is never out of date.
_nanscope() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} commands command=() choices
    commands=$("$1" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z-]*\) .*/\1/p')
    ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands" && command=("${COMP_WORDS[1]}")
    case $before in
    --set) choices=$("$1" scenes --keys | sed -n 's/^| `\([^`*]*\)`.*/\1=/p' | tr '#' 0) && compopt -o nospace ;;
    --device) choices='cpu gpu' ;;
    --atom-style) choices='atomic charge bond molecular full sphere' ;;
    --encoding) choices='text binary compressed' ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$1" "${command[@]}" --help | grep -oE '^  (-.,)?--[a-z-]+' | grep -oe '--.*')
        elif [[ $before != -* ]]; then
            choices=$("$1" scenes | cut -d' ' -f1)
            ((COMP_CWORD > 1)) || choices+=" $commands"
            compopt -o filenames
            mapfile -t COMPREPLY < <(compgen -f -- "$word")
        fi
        ;;
    esac
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}
complete -o default -F _nanscope nanscope
