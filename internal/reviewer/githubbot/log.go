package githubbot

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// maxLogAnnotations is how many of each level GitHub Actions shows for a step.
const maxLogAnnotations = 10

// A jobLog is what can be read from a bot's output.
type jobLog struct {
	// annotations come from workflow commands that name a file, such as
	// ::warning file=db.py,line=12::message. dropped says that there were more.
	annotations []fakehub.Annotation
	dropped     bool
	// failure is the first line in which the bot says that it has failed.
	failure string
	// exception is the last line that names one, and traced says that there is
	// a stack trace.
	exception string
	traced    bool
}

var (
	// A frame of a Python or JavaScript stack trace.
	frame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s+(File ".*", line \d+|at .*:\d+:\d+\)?( \{)?$)`)
	})
	exception = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.]*(Error|Exception)\b.*: `) })
)

var annotationLevels = map[string]string{"::notice": "notice", "::warning": "warning", "::error": "failure"}

func readLog(output string) jobLog {
	var (
		log    jobLog
		counts = map[string]int{}
	)
	for line := range strings.Lines(plain.StripEscapes(output)) {
		line = strings.TrimRight(line, "\r\n")
		a, isCommand := readCommand(strings.TrimSpace(line))
		switch {
		case isCommand && a.Path != "":
			counts[a.Level]++
			if counts[a.Level] > maxLogAnnotations {
				log.dropped = true
			} else {
				log.annotations = append(log.annotations, a)
			}
		case a.Level == "failure" || containsAny(line, prAgentFailures):
			log.failure = cmp.Or(log.failure, line)
		case frame().MatchString(line):
			log.traced = true
		case exception().MatchString(line):
			log.exception = line
		}
	}
	return log
}

func readCommand(line string) (a fakehub.Annotation, ok bool) {
	if !strings.HasPrefix(line, "::") {
		return a, false
	}
	head, message, closed := strings.Cut(line[2:], "::")
	name, properties, _ := strings.Cut("::"+head, " ")
	if !closed || annotationLevels[name] == "" {
		return a, false
	}
	unescape := strings.NewReplacer("%0A", "\n", "%0D", "\r", "%3A", ":", "%2C", ",", "%25", "%").Replace
	a.Level, a.Message = annotationLevels[name], unescape(message)
	for property := range strings.SplitSeq(properties, ",") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(property), "="); key {
		case "file":
			a.Path = unescape(value)
		case "title":
			a.Title = unescape(value)
		case "line":
			a.StartLine, _ = strconv.Atoi(value)
		case "endLine":
			a.EndLine, _ = strconv.Atoi(value)
		}
	}
	a.EndLine = cmp.Or(a.EndLine, a.StartLine)
	return a, true
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
