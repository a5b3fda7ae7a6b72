#!/usr/bin/env bash
# Runs a Windows program under Wine.
#
# The first program in a prefix starts Wine's services, which inherit its output
# and outlive it: whoever reads that pipe would wait for them. So start them
# apart, and have them stay for the next program.
{
	wineserver --persistent=30
	wine cmd /c exit
} </dev/null >/dev/null 2>&1
exec wine "$@"
