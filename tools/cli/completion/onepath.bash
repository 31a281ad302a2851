# shellcheck shell=bash
_onepath() {
  local line=${COMP_LINE:0:COMP_POINT}
  local word=${line##* }
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "$line" 2>/dev/null)
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
  # Bash replaces only what follows a colon or an equals sign.
  COMPREPLY=("${COMPREPLY[@]#"${word%"$2"}"}")
}
complete -o default -F _onepath onepath
