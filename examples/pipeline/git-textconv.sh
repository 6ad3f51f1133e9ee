#!/bin/sh
# Makes `git diff` show glb goldens as text. Run it once in each clone, in the manifest's folder, and commit
# .gitattributes.
set -eu

git config diff.posebake.textconv 'posebake diff --text'
rule='goldens/**/*.glb -text diff=posebake'
grep -qsxF "$rule" .gitattributes || printf '\n%s\n' "$rule" >> .gitattributes
