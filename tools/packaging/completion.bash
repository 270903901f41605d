# shellcheck shell=bash
# The program lists its own commands, options and choices, so this file names none.
_animate_render() {
  local current=$2 previous=$3 command option choices candidates=""
  local -A options_by_command=() choices_by_option=()
  while read -r command option choices; do
    [[ $option != --* ]] || options_by_command[$command]+=" $option"
    choices_by_option[$option]=$choices
  done < <("$1" --print-completions 2>/dev/null)
  if [[ -n $previous && -n ${choices_by_option[$previous]-} ]]; then
    candidates=${choices_by_option[$previous]}
  elif [[ $current == -* ]]; then
    candidates=${options_by_command[${COMP_WORDS[1]:-.}]-${options_by_command[.]-}}
  elif ((COMP_CWORD == 1)) && [[ -n $current && -z $(compgen -f -- "$current") ]]; then
    candidates=${!options_by_command[*]}
  fi
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$current")
}

complete -o default -F _animate_render animate-render
# The short name may be ImageMagick's.
if [[ $(command -v animate) -ef $(command -v animate-render) ]]; then
  complete -o default -F _animate_render animate
fi
