# Completion for kiln-cli in fish. Commands and flags come from its own help, so they are never out of date.
function __kiln_cli_choices
    set -l words (commandline -opc)
    if test (count $words) -eq 1
        $words[1] --help | sed -n '/^subcommands:/I,$s/^  \([a-z][a-z]*\)  */\1\t/p'
    else if test $words[-1] = --to
        printf '%s\n' c cpp python portable
    else if test $words[-1] = --target
        printf '%s\n' device gfx900 gfx90a gfx942 gfx1030 gfx1100
    else if string match -q -- '-*' (commandline -ct)
        $words[1] $words[2] --help 2>/dev/null | sed -n 's/^ \{2,10\}\(-., *\)\?\(--[a-z0-9-]*\).*/\2/p'
    end
end
complete -c kiln-cli -a '(__kiln_cli_choices)'
complete -c kiln-cli -n 'test (count (commandline -opc)) -eq 1' -f
