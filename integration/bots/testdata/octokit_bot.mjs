// A bot that reads the diff through Octokit and posts one review.
import { Octokit } from "@octokit/rest";

const octokit = new Octokit({ auth: process.env.GITHUB_TOKEN, baseUrl: process.env.GITHUB_API_URL });
const [owner, repo] = process.env.GITHUB_REPOSITORY.split("/");
const pull = { owner, repo, pull_number: Number(process.env.PR_NUMBER) };

const { data: diff } = await octokit.pulls.get({ ...pull, mediaType: { format: "diff" } });
const comments = [];
for (const file of await octokit.paginate(octokit.pulls.listFiles, { ...pull, per_page: 1 })) {
  if (!diff.includes(file.patch)) throw new Error(`the diff lacks the patch of ${file.filename}`);
  file.patch.split("\n").forEach((line, position) => {
    if (line.includes('execute(f"')) {
      comments.push({ path: file.filename, position, body: "SQL injection: bind the name as a parameter." });
    }
  });
}
const { data: review } = await octokit.pulls.createReview({ ...pull, comments });
await octokit.pulls.submitReview({ ...pull, review_id: review.id, event: comments.length ? "COMMENT" : "APPROVE" });
