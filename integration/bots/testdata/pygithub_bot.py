"""A bot that reads whole files through PyGithub and posts single comments."""

import os

from github import Auth, Github, GithubException

hub = Github(
    base_url=os.environ["GITHUB_API_URL"] + "/api/v3",
    auth=Auth.Token(os.environ["GITHUB_TOKEN"]),
    per_page=1,
    seconds_between_requests=0,
    seconds_between_writes=0,
)
repo = hub.get_repo(os.environ["GITHUB_REPOSITORY"])
pull = repo.get_pull(int(os.environ["GITHUB_REF"].split("/")[2]))
head = pull.get_commits().reversed[0]
placeholder = pull.create_issue_comment("Reviewing, please wait.")
placeholder.create_reaction("eyes")

tree = {
    entry.path: entry.sha for entry in repo.get_git_tree(head.sha, recursive=True).tree
}
for file in pull.get_files():
    content = repo.get_contents(file.filename, ref=head.sha)
    assert content.sha == file.sha == tree[file.filename]
    for number, line in enumerate(content.decoded_content.decode().splitlines(), 1):
        if "import sqlite3" in line:
            try:
                pull.create_review_comment(
                    "Use a connection pool.", head, file.filename, line=number
                )
            except GithubException as error:
                assert error.status == 422
        if 'execute(f"' in line:
            comment = pull.create_review_comment(
                "Draft", head, file.filename, line=number
            )
            comment.edit("SQL injection: bind the name as a parameter.")
            pull.create_review_comment_reply(
                comment.id, "This also affects the admin page."
            )
            pull.add_to_labels("security")

head.create_status("success", context="review")
placeholder.delete()
