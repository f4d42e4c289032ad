package fakehub

import (
	"hash/crc32"
	"net/url"
	"strings"
)

// isApp knows that Copilot writes its comments under a name without the suffix.
func isApp(login string) bool { return strings.HasSuffix(login, "[bot]") || login == "Copilot" }

func association(login string) string {
	if isApp(login) {
		return "NONE"
	}
	return "MEMBER"
}

func emailOf(login string) string { return login + "@example.com" }

func (x *exchange) getHolder() reply { return ok(x.profileObject(x.user)) }

func (x *exchange) getUser() reply {
	if login := x.req.PathValue("login"); login == x.user || login == Author || login == Owner {
		return ok(x.profileObject(login))
	}
	return notFound()
}

func (x *exchange) userObject(login string) object {
	id, kind := int(crc32.ChecksumIEEE([]byte(login))>>1), "User"
	switch {
	case login == Owner:
		id, kind = 1, "Organization"
	case login == Author:
		id = 2
	case login == Bot:
		id, kind = 41898282, "Bot" // some bots know their own comments by this id
	case isApp(login):
		kind = "Bot"
	}
	api, page := x.api+"/users/"+url.PathEscape(login), x.web+"/"+url.PathEscape(login)
	o := object{
		"login": login, "id": id, "node_id": nodeID("U", id), "type": kind, "site_admin": false,
		"url": api, "html_url": page, "avatar_url": page + ".png", "gravatar_id": "",
	}
	const links = "events followers following gists organizations received_events repos starred subscriptions"
	for name := range strings.FieldsSeq(links) {
		o[name+"_url"] = api + "/" + name
	}
	return o
}

func (x *exchange) profileObject(login string) object {
	o := x.userObject(login)
	fill(o, nil, "bio blog company email hireable location name")
	fill(o, 0, "followers following public_gists public_repos")
	fill(o, timestamp(epoch), "created_at updated_at")
	return o
}

// appObject describes the app that writes under a login.
func (x *exchange) appObject(login string) object {
	slug := strings.TrimSuffix(login, "[bot]")
	user := x.userObject(login)
	return object{
		"id": user["id"], "node_id": user["node_id"], "slug": slug, "name": slug, "description": nil,
		"owner": x.userObject(Owner), "external_url": x.web, "html_url": x.web + "/apps/" + url.PathEscape(slug),
		"created_at": timestamp(epoch), "updated_at": timestamp(epoch), "permissions": object{}, "events": []string{},
	}
}
