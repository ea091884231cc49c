import { describe, expect, test } from '@jest/globals';
import { applyTransform, checkTransform, READY_TRANSFORMS } from '../../src/filters/index.ts';

const MARKUP = '<!channel> <@U1> @everyone <https://a.example|b> [b](https://a.example) <at>c</at> ``` `';
const PAYLOADS = {
  null: 'null',
  empty: '{}',
  markup: JSON.stringify({ [MARKUP]: MARKUP }),
  'much markup': JSON.stringify('<`'.repeat(400_000)),
  quotes: JSON.stringify('"'.repeat(10_000)),
  emoji: JSON.stringify('😀'.repeat(10_000)),
  'CJK text': JSON.stringify('語'.repeat(10_000)),
  'many fields': JSON.stringify(
    Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [`f${n.toString(36)}`, 1])),
  ),
  'many numbers': JSON.stringify(Array(500_000).fill(1)),
  'deep nesting': `${'['.repeat(128)}${']'.repeat(128)}`,
};

function bodyOf(name: string, payload: string): string {
  const { transform } = READY_TRANSFORMS.find((ready) => ready.name === name)!;
  const event = { id: 'evt_1', type: 'order.'.repeat(40), timestamp: '2026-05-01T10:00:00.000Z', payload };
  const { body, error } = applyTransform(checkTransform('transform', transform)!, event);
  expect(error).toBeNull();
  expect(body).not.toMatch(/\\ud[89ab]/);
  return body!;
}

describe.each(Object.entries(PAYLOADS))('a payload of %s', (_, payload) => {
  test("is plain text within Slack's limits", () => {
    const { blocks } = JSON.parse(bodyOf('slack', payload));
    expect(blocks).toMatchObject([
      { type: 'header', text: { type: 'plain_text', text: expect.stringMatching(/^[^<]{1,150}$/) } },
      { type: 'section', text: { type: 'plain_text', text: expect.stringMatching(/^[^<]{1,3000}$/) } },
    ]);
  });

  test("stays in one code block within Discord's limit", () => {
    const { content, allowed_mentions } = JSON.parse(bodyOf('discord', payload));
    expect(content).toMatch(/^```json\n[^`]+\n```$/);
    expect(content.length).toBeLessThanOrEqual(2000);
    expect(allowed_mentions).toEqual({ parse: [] });
  });

  test("is text runs within Teams' limit", () => {
    const body = bodyOf('teams', payload);
    expect(Math.max(Buffer.byteLength(body), 2 * body.length)).toBeLessThan(28_000);
    const run = { type: 'RichTextBlock', inlines: [{ type: 'TextRun' }] };
    expect(JSON.parse(body).attachments).toMatchObject([{ content: { body: [run, run] } }]);
  });
});

test('what is escaped still reads as the same JSON', () => {
  const slack = JSON.parse(bodyOf('slack', PAYLOADS.markup)).blocks[1].text.text;
  const discord = JSON.parse(bodyOf('discord', PAYLOADS.markup)).content.split('\n').slice(2, -1).join('\n');
  for (const text of [slack, discord]) expect(JSON.parse(text)).toEqual({ [MARKUP]: MARKUP });
});
