#!/bin/sh
# A stand-in that knows one defect. Replace it with a call to your reviewer.
#
# The diff is on stdin; $REVIEWTEST_TITLE and $REVIEWTEST_BODY are the pull
# request's. A finding needs only "message". `reviewtest parse FILE` shows how
# any other output is read.
awk '
	BEGIN { printf "{\"findings\": [" }
	/^\+\+\+ / { file = substr($0, 7); gsub(/["\\\t\r]/, "", file); next }
	/^@@ / { split(substr($3, 2), start, ","); line = start[1] - 1; next }
	/^[ +]/ { line++ }
	/^\+.*f"(SELECT|INSERT|UPDATE|DELETE) .*[{]/ {
		printf "%s{\"category\": \"sql-injection\", \"severity\": \"high\", ", comma
		printf "\"file\": \"%s\", \"line_start\": %d, ", file, line
		printf "\"message\": \"SQL injection: a value is formatted into the query.\"}"
		comma = ", "
	}
	END { print "]}" }
'
