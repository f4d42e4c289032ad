package fakehub

import (
	"net/http"
	"strings"
)

const (
	repoPath  = "/repos/" + Repository
	pullPath  = repoPath + "/pulls/1"
	issuePath = repoPath + "/issues/1"
	webPath   = "/" + Repository
)

type route struct {
	method, path string
	handler      handler
}

// apiRoutes lists the endpoints. docs/github-bot.md describes them.
func apiRoutes() []route {
	const get, post, put, patch, del = "GET", "POST", "PUT", "PATCH", "DELETE"
	routes := []route{
		{get, "/user", (*exchange).getBot},
		{get, "/users/{login}", (*exchange).getUser},
		{get, "/rate_limit", (*exchange).getRateLimit},

		{get, repoPath, (*exchange).getRepo},
		{get, repoPath + "/languages", (*exchange).getLanguages},
		{get, repoPath + "/branches", (*exchange).listBranches},
		{get, repoPath + "/branches/{ref}", (*exchange).getBranch},
		{get, repoPath + "/commits", (*exchange).listCommits},
		{get, repoPath + "/commits/{ref}", (*exchange).getCommit},
		{get, repoPath + "/commits/{ref}/pulls", (*exchange).listPulls},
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
		{get, pullPath, (*exchange).getPull},
		{patch, pullPath, (*exchange).editPull},
		{get, pullPath + "/files", (*exchange).listFiles},
		{get, pullPath + "/commits", (*exchange).listPullCommits},
		{get, pullPath + "/requested_reviewers", (*exchange).getRequestedReviewers},
		{get, issuePath, (*exchange).getIssue},

		{get, repoPath + "/labels", (*exchange).listLabels},
		{get, issuePath + "/labels", (*exchange).listLabels},
		{post, issuePath + "/labels", (*exchange).addLabels},
		{put, issuePath + "/labels", (*exchange).addLabels},
		{del, issuePath + "/labels", (*exchange).clearLabels},
		{del, issuePath + "/labels/{name...}", (*exchange).removeLabel},

		{get, issuePath + "/comments", issueComments.list},
		{post, issuePath + "/comments", (*exchange).createIssueComment},
		{get, repoPath + "/issues/comments", issueComments.list},

		{get, pullPath + "/comments", reviewComments.list},
		{post, pullPath + "/comments", (*exchange).createReviewComment},
		{post, pullPath + "/comments/{id}/replies", (*exchange).createReply},
		{get, repoPath + "/pulls/comments", reviewComments.list},

		{get, repoPath + "/commits/{ref}/comments", commitComments.list},
		{post, repoPath + "/commits/{ref}/comments", (*exchange).createCommitComment},
		{get, repoPath + "/comments", commitComments.list},

		{get, pullPath + "/reviews", (*exchange).listReviews},
		{post, pullPath + "/reviews", (*exchange).createReview},
		{get, pullPath + "/reviews/{id}", withReview((*exchange).getReview)},
		{put, pullPath + "/reviews/{id}", withReview((*exchange).editReview)},
		{del, pullPath + "/reviews/{id}", withReview((*exchange).deleteReview)},
		{get, pullPath + "/reviews/{id}/comments", withReview((*exchange).listCommentsOfReview)},
		{post, pullPath + "/reviews/{id}/events", withReview((*exchange).submitReview)},
		{put, pullPath + "/reviews/{id}/dismissals", withReview((*exchange).dismissReview)},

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
	reactable := []string{issuePath}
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

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, prefix := range []string{"", enterprisePrefix} {
		for _, r := range apiRoutes() {
			mux.Handle(r.method+" "+prefix+r.path, s.serve(prefix, r.handler))
		}
	}
	mux.Handle("GET "+webPath+"/pull/1.diff", s.serve("", (*exchange).getDiff))
	mux.Handle("GET "+webPath+"/pull/1.patch", s.serve("", (*exchange).getPatch))
	mux.Handle("GET "+webPath+"/raw/{ref}/{path...}", s.serve("", (*exchange).download))
	mux.Handle("/", s.serve("", (*exchange).unserved))
	return mux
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
