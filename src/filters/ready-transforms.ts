/*
 * Each posts the event's type and the start of its payload, in the part of the service's format that is shown as it is
 * written. Where one character could still end that part, it becomes its JSON escape, which keeps the payload's meaning.
 */

export interface ReadyTransform {
  name: string;
  title: string;
  description: string;
  transform: string;
}

// A header holds 150 characters and a section 3,000. Mentions and links in Slack's own syntax start with `<`.
const SLACK = String.raw`{
  "text": event.type,
  "mrkdwn": false,
  "unfurl_links": false,
  "unfurl_media": false,
  "blocks": [
    {"type": "header", "text": {"type": "plain_text", "emoji": false, "text": event.type.truncate(150)}},
    {"type": "section", "text": {"type": "plain_text", "emoji": false,
      "text": preview(payload, 3000).replace("<", "\\u003c").truncate(3000)}}
  ]
}`;

// A message holds 2,000 characters. Nothing in a code block is markup, and only backticks end it. Flag 4 allows no embeds.
const DISCORD = `{
  "content": "\`\`\`json\\n" + (event.type + "\\n" + preview(payload, 1988)).replace("\`", "\\\\u0060").truncate(1988) + "\\n\`\`\`",
  "allowed_mentions": {"parse": []},
  "flags": 4
}`;

// A message holds 28 KB, which it counts in UTF-16 after escaping. A TextRun, unlike a TextBlock, is not Markdown.
const TEAMS = `{
  "type": "message",
  "attachments": [{
    "contentType": "application/vnd.microsoft.card.adaptive",
    "content": {
      "type": "AdaptiveCard",
      "version": "1.2",
      "body": [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "weight": "Bolder", "text": event.type}]},
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "fontType": "Monospace", "text": preview(payload, 4000)}]}
      ]
    }
  }]
}`;

export const READY_TRANSFORMS: ReadyTransform[] = [
  { name: 'slack', title: 'Slack', description: "For the URL of a Slack app's incoming webhook.", transform: SLACK },
  { name: 'discord', title: 'Discord', description: "For the URL of a Discord channel's webhook.", transform: DISCORD },
  {
    name: 'teams',
    title: 'Microsoft Teams',
    description: "For the URL of a Teams workflow that posts a webhook's card to a channel or chat.",
    transform: TEAMS,
  },
];
