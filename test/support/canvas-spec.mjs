/** Two tickets that can be sealed as proposed, with one scope item on hold. */
export const canvasSpec = (changes = {}) => ({
  ticket: '001-export-orders',
  canvas: {
    title: 'Export orders',
    interpretation: {
      summary: 'A CSV download of one month of orders.',
      quote: "get last month's orders into a spreadsheet",
    },
    scope: [{ label: 'CSV' }, { label: 'XLSX', state: 'hold' }, { label: 'PDF invoices', state: 'out' }],
    tickets: [
      { title: 'Export route', size: 'small', items: ['Stream the rows.'], touched_files: ['src/export.js'] },
      { title: 'Download button', size: 'medium', items: ['Link to the export.'], touched_files: ['src/page.js'] },
    ],
    acceptance_criteria: [
      { text: 'The first row names the columns.', check: 'npm test -- export' },
      { text: 'The button starts a download.', ticket: 't2' },
    ],
    priority: 'medium',
    constraints: [{ label: 'privacy', text: 'No card numbers.' }],
    ...changes,
  },
});
