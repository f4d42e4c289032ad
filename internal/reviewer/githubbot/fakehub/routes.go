package fakehub

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

const (
	repoPath   = "/repos/" + Repository
	pullRoute  = repoPath + "/pulls/{number}"
	issueRoute = repoPath + "/issues/{number}"
	webPath    = "/" + Repository
)

type route struct {
	method, path string
	handler      handler
}

// apiRoutes lists the endpoints. docs/reference/github-bot.md describes them.
func apiRoutes() []route {
	const get, post, put, patch, del = "GET", "POST", "PUT", "PATCH", "DELETE"
	routes := []route{
		{get, "/user", (*exchange).getHolder},
		{get, "/users/{login}", (*exchange).getUser},
		{get, "/rate_limit", (*exchange).getRateLimit},

		{get, repoPath, (*exchange).getRepo},
		{get, repoPath + "/languages", (*exchange).getLanguages},
		{get, repoPath + "/branches", (*exchange).listBranches},
		{get, repoPath + "/branches/{ref}", (*exchange).getBranch},
		{get, repoPath + "/commits", (*exchange).listCommits},
		{get, repoPath + "/commits/{ref}", (*exchange).getCommit},
		{get, repoPath + "/commits/{ref}/pulls", (*exchange).listPullsOfCommit},
		{get, repoPath + "/compare/{range...}", (*exchange).compare},
		{get, repoPath + "/git/commits/{ref}", (*exchange).getGitCommit},
		{get, repoPath + "/git/ref/{ref...}", (*exchange).getRef},
		{get, repoPath + "/git/refs/{ref...}", (*exchange).getRef},

		{get, repoPath + "/contents", (*exchange).getContents},
		{get, repoPath + "/contents/{path...}", (*exchange).getContents},
		{get, repoPath + "/readme", (*exchange).getReadme},
		{get, repoPath + "/git/trees/{ref...}", (*exchange).getTree},
		{get, repoPath + "/git/blobs/{sha}", (*exchange).getBlob},

		{get, repoPath + "/pulls", (*exchange).listPulls},
		{get, pullRoute, (*exchange).getPull},
		{patch, pullRoute, (*exchange).editPull},
		{get, pullRoute + "/files", (*exchange).listFiles},
		{get, pullRoute + "/commits", (*exchange).listPullCommits},
		{get, pullRoute + "/requested_reviewers", (*exchange).getRequestedReviewers},
		{get, issueRoute, (*exchange).getIssue},

		{get, repoPath + "/labels", (*exchange).listRepoLabels},
		{get, issueRoute + "/labels", (*exchange).listLabels},
		{post, issueRoute + "/labels", (*exchange).addLabels},
		{put, issueRoute + "/labels", (*exchange).addLabels},
		{del, issueRoute + "/labels", (*exchange).clearLabels},
		{del, issueRoute + "/labels/{name...}", (*exchange).removeLabel},

		{get, issueRoute + "/comments", issueComments.list},
		{post, issueRoute + "/comments", (*exchange).createIssueComment},
		{get, repoPath + "/issues/comments", issueComments.list},

		{get, pullRoute + "/comments", reviewComments.list},
		{post, pullRoute + "/comments", (*exchange).createReviewComment},
		{post, pullRoute + "/comments/{id}/replies", (*exchange).createReply},
		{get, repoPath + "/pulls/comments", reviewComments.list},

		{get, repoPath + "/commits/{ref}/comments", commitComments.list},
		{post, repoPath + "/commits/{ref}/comments", (*exchange).createCommitComment},
		{get, repoPath + "/comments", commitComments.list},

		{get, pullRoute + "/reviews", (*exchange).listReviews},
		{post, pullRoute + "/reviews", (*exchange).createReview},
		{get, pullRoute + "/reviews/{id}", withReview((*exchange).getReview)},
		{put, pullRoute + "/reviews/{id}", withReview((*exchange).editReview)},
		{del, pullRoute + "/reviews/{id}", withReview((*exchange).deleteReview)},
		{get, pullRoute + "/reviews/{id}/comments", withReview((*exchange).listCommentsOfReview)},
		{post, pullRoute + "/reviews/{id}/events", withReview((*exchange).submitReview)},
		{put, pullRoute + "/reviews/{id}/dismissals", withReview((*exchange).dismissReview)},

		{post, repoPath + "/check-runs", (*exchange).createCheck},
		{get, repoPath + "/check-runs/{id}", withCheck((*exchange).getCheck)},
		{patch, repoPath + "/check-runs/{id}", withCheck((*exchange).editCheck)},
		{get, repoPath + "/check-runs/{id}/annotations", withCheck((*exchange).listAnnotations)},
		{get, repoPath + "/commits/{ref}/check-runs", (*exchange).listChecks},
		{post, repoPath + "/statuses/{ref}", (*exchange).createStatus},
		{get, repoPath + "/statuses/{ref}", (*exchange).listStatuses},
		{get, repoPath + "/commits/{ref}/statuses", (*exchange).listStatuses},
		{get, repoPath + "/commits/{ref}/status", (*exchange).getCombinedStatus},
	}
	reactable := []string{issueRoute}
	for _, kind := range []commentKind{issueComments, reviewComments, commitComments} {
		path := string(kind) + "/{id}"
		routes = append(routes, route{get, path, kind.get}, route{patch, path, kind.edit},
			route{del, path, kind.delete})
		reactable = append(reactable, path)
	}
	for _, path := range reactable {
		routes = append(routes,
			route{get, path + "/reactions", (*exchange).listReactions},
			route{post, path + "/reactions", (*exchange).createReaction},
			route{del, path + "/reactions/{reaction}", (*exchange).deleteReaction})
	}
	return routes
}

// numberedPath matches the paths below one pull request. They have a router of their
// own, since to a router "pulls/comments/7" could be about pull request "comments".
var numberedPath = regexp.MustCompile(`^(` + enterprisePrefix + `)?` + repoPath + `/(pulls|issues)/\d+(/|$)`)

func (s *Server) handler() http.Handler {
	routes := apiRoutes()
	if s.git != nil {
		routes = append(routes, manyRoutes()...)
	}
	numbered, others := http.NewServeMux(), http.NewServeMux()
	for _, prefix := range []string{"", enterprisePrefix} {
		for _, r := range routes {
			if strings.Contains(r.path, "{number}") {
				numbered.Handle(r.method+" "+prefix+r.path, s.serve(prefix, withPull(r.handler)))
			} else {
				others.Handle(r.method+" "+prefix+r.path, s.serve(prefix, r.handler))
			}
		}
	}
	others.Handle("GET "+webPath+"/pull/{file}", s.serve("", (*exchange).downloadPull))
	others.Handle("GET "+webPath+"/compare/{range...}", s.serve("", (*exchange).downloadComparison))
	others.Handle("GET "+webPath+"/raw/{ref}/{path...}", s.serve("", (*exchange).download))
	others.Handle("/", s.serve("", (*exchange).unserved))
	numbered.Handle("/", s.serve("", (*exchange).unserved))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if numberedPath.MatchString(r.URL.Path) {
			numbered.ServeHTTP(w, r)
		} else {
			others.ServeHTTP(w, r)
		}
	})
}

// withPull finds the pull request that the path's {number} names.
func withPull(h handler) handler {
	return func(x *exchange) reply {
		number, _ := strconv.Atoi(x.req.PathValue("number"))
		if number < 1 || number > len(x.server.pulls) {
			return x.unserved()
		}
		x.pull = x.server.pulls[number-1]
		return h(x)
	}
}

// downloadPull serves the diff_url and the patch_url of a pull request.
func (x *exchange) downloadPull() reply {
	number, media, _ := strings.Cut(x.req.PathValue("file"), ".")
	x.req.SetPathValue("number", number)
	switch media {
	case "diff":
		return withPull((*exchange).getDiff)(x)
	case "patch":
		return withPull((*exchange).getPatch)(x)
	}
	return x.unserved()
}

// unserved answers what no route matches. Bots look for settings in other
// repositories and follow references to other issues as a matter of course, so
// those are not worth a note.
func (x *exchange) unserved() reply {
	parts := append(strings.Split(strings.TrimPrefix(x.path(), "/"), "/"), "", "", "", "")
	inRepos, repo, section, number := parts[0] == "repos", parts[1]+"/"+parts[2], parts[3], parts[4]
	elsewhere := inRepos && (repo != Repository ||
		(section == "pulls" || section == "issues") && isNumber(number) && number != "1")
	switch {
	case !elsewhere:
		x.server.note("%s is not served by the stand-in for GitHub", x.endpoint())
	case section == "pulls" || x.req.Method != http.MethodGet:
		x.server.note("%s was not found: the only pull request is %s#%d", x.endpoint(), Repository, Number)
	}
	return notFound()
}
