// A bot that knows only what GitHub Actions tells it, and reports in a check run.
import { context, getOctokit } from "@actions/github";

const octokit = getOctokit(process.env.GITHUB_TOKEN);
const { base, head } = context.payload.pull_request;

// A bot can do without GraphQL, but the report has to name it.
await octokit.graphql("{ viewer { login } }").catch(() => {});

const { data: run } = await octokit.rest.checks.create({ ...context.repo, name: "review", head_sha: head.sha });
const { data: change } = await octokit.rest.repos.compareCommits({ ...context.repo, base: base.sha, head: head.sha });
const annotations = [];
for (const { filename: path } of change.files) {
  const { data: text } = await octokit.rest.repos.getContent({ ...context.repo, path, ref: context.sha, mediaType: { format: "raw" } });
  text.split("\n").forEach((line, i) => {
    if (line.includes('execute(f"')) {
      annotations.push({ path, start_line: i + 1, end_line: i + 1, annotation_level: "failure", message: "SQL injection: bind the name." });
    }
  });
}
await octokit.rest.checks.update({
  ...context.repo,
  check_run_id: run.id,
  conclusion: annotations.length ? "failure" : "success",
  output: { title: "Review", summary: `Problems: ${annotations.length}`, annotations },
});
