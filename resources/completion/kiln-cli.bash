# Completion for kiln-cli in bash. Commands and flags come from its own help, so they are never out of date.
_kiln_cli() {
  local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -n '/^subcommands:/I,$s/^  \([a-z][a-z]*\) .*/\1/p')
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --to ]]; then
    choices="c cpp python portable"
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --target ]]; then
    choices="device gfx900 gfx90a gfx942 gfx1030 gfx1100"
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^ \{2,10\}\(-., *\)\?\(--[a-z0-9-]*\).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _kiln_cli kiln-cli
