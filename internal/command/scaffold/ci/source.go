package ci

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/store/redact"
)

// A source is where a pipeline gets reviewtest. The zero value leaves that to variables.
type source struct {
	// repository is OWNER/NAME for GitHub Actions, and an address that git takes for GitLab.
	repository string
	revision   string
}

var (
	onGitHub = regexp.MustCompile(`^(?:(?:https://)?github\.com/)?([A-Za-z0-9][\w-]*/[\w.-]+?)(?:\.git)?/?$`)
	address  = regexp.MustCompile(`^([a-z]+://|\w[\w.-]*@[\w.-]+:|/)[\w.~:@/${}+-]+$`)
	revision = regexp.MustCompile(`^\w[\w./+-]*$`)
	commit   = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)
)

func parseSource(o Options) (source, error) {
	if o.Source == "" {
		return source{}, nil
	}
	if redact.HoldsSecret(o.Source) {
		return source{}, errors.New("--source holds a password, which would be committed; name a variable in its place")
	}
	at := strings.LastIndexByte(o.Source, '@')
	if at < 0 || !revision.MatchString(o.Source[at+1:]) {
		return source{}, fmt.Errorf("--source %q names no revision; write REPO@REV, such as my-org/reviewtest@COMMIT",
			o.Source)
	}
	s := source{repository: o.Source[:at], revision: o.Source[at+1:]}
	switch m := onGitHub.FindStringSubmatch(s.repository); {
	case m != nil && o.System == "github":
		s.repository = m[1]
	case m != nil:
		s.repository = "https://github.com/" + m[1] + ".git"
	case o.System == "github":
		return source{}, fmt.Errorf("--source: GitHub Actions cannot use %q; write OWNER/NAME", s.repository)
	case !address.MatchString(s.repository):
		return source{}, fmt.Errorf("--source: %q is not a repository; write its git address, or OWNER/NAME for one "+
			"on GitHub", s.repository)
	}
	return s, nil
}

// advice returns what the user should do about a revision that can move.
func (s source) advice() []string {
	if s.repository == "" || commit.MatchString(s.revision) {
		return nil
	}
	return []string{"In the pipeline, put a commit's full hash in place of " + s.revision +
		": whoever can move a branch or a tag can run code with your keys."}
}
