#compdef onepath
local -a found
found=(${(f)"$(${~words[1]} complete -- "${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
compadd -S '' -- ${(M)found:#*=} || compadd -- $found || _files
