complete -c conifer -a '(conifer complete (commandline -opc)[2..] 2>/dev/null)'
