#compdef kiln-cli
# Completion for kiln-cli in zsh. Commands and flags come from its own help, so they are never out of date.
if ((CURRENT == 2)); then
  compadd -- $($words[1] --help | sed -n '/^subcommands:/I,$s/^  \([a-z][a-z]*\) .*/\1/p')
elif [[ $words[CURRENT-1] == --to ]]; then
  compadd c cpp python portable
elif [[ $words[CURRENT-1] == --target ]]; then
  compadd device gfx900 gfx90a gfx942 gfx1030 gfx1100
elif [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | sed -n 's/^ \{2,10\}\(-., *\)\?\(--[a-z0-9-]*\).*/\2/p')
else
  _files
fi
