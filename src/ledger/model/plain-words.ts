/**
 * For the editor, where a ticket is its number and no file, and a criterion is never typed as "AC2". Programs and
 * terminals get messages as they were released. Nothing here touches Node, so the webviews share it.
 */
export const inPlainWords = (message: string): string =>
  message
    .replace(/(?<![\w/.-])(\d{3,})-(?!(?:c[cx]-)?r\d+\.|sealed\.)[^\s/]+\.md\b/g, '$1')
    .replace(/(?<=^|[.!?] )AC(\d+)\b(?!: `)/g, 'Criterion $1')
    .replace(/\bAC(\d+)\b(?!: `)/g, 'criterion $1');
