complete --command onepath --arguments '(onepath complete -- (commandline --cut-at-cursor --current-process) 2>/dev/null)'
