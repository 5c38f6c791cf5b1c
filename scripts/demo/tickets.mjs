// The demo's tickets, in the order they are played. Each is taken as far as its `state`.
// A round copies the ticket's `files` from demo/, with its `flaw` put in, and ends in `reviews` or a `sendBack`.

const moduleAndTest = (name) => [`src/${name}.js`, `test/${name}.test.js`];
const testsOf = (name) => `node test/${name}.test.js`;
const oneTestOf = (name, title) => `node --test --test-name-pattern="${title}" test/${name}.test.js`;

export const TICKETS = [
  {
    id: '001',
    slug: 'split-an-expense',
    title: 'Split an expense without losing a cent',
    state: 'done',
    priority: 'high',
    files: moduleAndTest('split'),
    requirements: ['Share an amount among any number of people.'],
    constraints: ['Work in whole cents throughout.'],
    context: 'Ten euros among three people came to 9.99 in the spreadsheet that this replaces.',
    criteria: [
      { text: 'The shares add up to the amount.', check: testsOf('split') },
      { text: 'No two shares differ by more than a cent.' },
    ],
    rounds: [
      {
        plan: 'Round every share down, then hand out the cents left over one by one.',
        commit: 'Split an expense into whole cents',
        reviews: {
          cc: { summary: 'Short, and its comment says who gets the odd cents.' },
          cx: { summary: 'The remainder is smaller than the group, so nobody gets two extra cents.' },
        },
      },
    ],
  },
  {
    id: '002',
    slug: 'work-out-balances',
    title: 'Work out what each person is owed',
    state: 'done',
    priority: 'high',
    files: moduleAndTest('balances'),
    requirements: ['Turn a list of expenses into one balance a person.'],
    constraints: ['Take the shares from src/split.js.'],
    context: 'Reports and repayments both start from these balances.',
    criteria: [
      { text: 'A balance is what a person paid, less their shares.', check: testsOf('balances') },
      { text: 'Someone can pay for an expense without sharing it.' },
    ],
    rounds: [
      {
        plan: 'Keep one running total a person: credit whoever paid, debit each share.',
        commit: 'Add up a balance for each person',
        reviews: {
          cc: { summary: 'One pass, and it reuses split().' },
          cx: { summary: 'Each expense credits as much as it debits, so the balances sum to zero.' },
        },
      },
    ],
  },
  {
    id: '003',
    slug: 'convert-currencies',
    title: 'Convert expenses paid in another currency',
    state: 'escalated',
    priority: 'medium',
    files: moduleAndTest('currency'),
    requirements: ['Convert an expense to the home currency at a fair rate.'],
    constraints: ['Never use the network.'],
    context: 'The last trip crossed into Switzerland for two days.',
    criteria: [
      { text: 'An amount is converted to the nearest cent.', check: testsOf('currency') },
      { text: 'The rate is fair to whoever paid.' },
    ],
    rounds: [
      {
        plan: 'Take one rate a currency from the caller.',
        commit: 'Convert an expense at a given rate',
        sendBack: 'Rates move during a trip. Use the rate of the day.',
      },
      {
        plan: 'No change: the caller can pass other rates for each day.',
        sendBack: 'A daily rate leaves out the card fee. Use what the bank charged.',
      },
      {
        plan: 'No change: an expense does not record what the bank charged.',
        sendBack: 'The ticket never says which rate is fair. Someone has to decide.',
      },
    ],
  },
  {
    id: '004',
    slug: 'read-csv',
    title: 'Read expenses from a CSV file',
    state: 'rejected',
    priority: 'high',
    files: moduleAndTest('csv'),
    requirements: ['Read the CSV that a spreadsheet exports: what, who paid, how much, who shares it.'],
    constraints: ['Take the amounts from parseAmount().'],
    context: 'People already keep their expenses in a shared spreadsheet.',
    criteria: [
      { text: 'Each line that is not blank becomes one expense.', check: testsOf('csv') },
      { text: 'A quoted description may contain commas.' },
    ],
    rounds: [
      {
        plan: 'Split the text into lines, and each line into four fields.',
        commit: 'Read expenses from CSV',
        reviews: {
          cc: { summary: 'Easy to follow, and it copes with Windows line endings.' },
          cx: {
            summary: 'Plain lines are read correctly, but quoted fields are not.',
            blocker: {
              ac: 2,
              title: 'A quoted comma shifts every field',
              file: 'src/csv.js',
              line: 7,
              detail: '`"Bread, cheese",Ana,9.00,Ana Ben` fails with `"Ana" is not an amount`.',
              fix: 'Split only at commas outside quotes, and add that line to the tests.',
            },
          },
        },
      },
    ],
  },
  {
    id: '005',
    slug: 'report-balances',
    title: 'Report the balances in plain words',
    state: 'in-review',
    priority: 'medium',
    files: moduleAndTest('report'),
    requirements: ['Give one line a person, saying what they owe or are owed.'],
    constraints: ['Return the text; printing is up to the caller.'],
    context: 'The report is pasted into the group chat, where a minus sign starts arguments.',
    criteria: [
      { text: 'Whoever is owed most comes first.', check: testsOf('report') },
      { text: 'No line shows a negative amount.' },
    ],
    rounds: [
      {
        plan: 'Sort by balance, and put the sign into words.',
        commit: 'Report who owes and who is owed',
        reviews: { cc: { summary: 'It reads well, and the test covers all three wordings.' } },
      },
    ],
  },
  {
    id: '006',
    slug: 'settle-up',
    title: 'List the payments that settle up',
    state: 'in-progress',
    priority: 'high',
    files: moduleAndTest('settle'),
    requirements: ['Turn the balances into payments from one person to another.'],
    constraints: ['Leave the given balances unchanged.'],
    context: 'A balance says how much someone owes, but not to whom.',
    criteria: [
      { text: 'Everyone who is owed is paid back.', check: oneTestOf('settle', 'pays back') },
      { text: 'Small debts are settled too.', check: oneTestOf('settle', 'small debts') },
    ],
    ticked: [1],
    rounds: [
      {
        plan: 'Go through those who owe, and have each pay those still owed until the debt is gone.',
        commit: 'List the payments that settle up',
        flaw: { file: 'src/settle.js', right: 'amount > 0', wrong: 'amount > 100' },
      },
    ],
  },
  {
    id: '007',
    slug: 'refuse-unshared-expense',
    title: 'Refuse an expense that nobody shares',
    state: 'backlog',
    priority: 'critical',
    files: moduleAndTest('split'),
    requirements: ['Make split() throw when it is given no people.'],
    constraints: ['Keep the result for every other input.'],
    context: 'Today the payer is credited and nobody is debited, so the balances stop adding up.',
    criteria: [
      {
        text: 'Splitting among nobody throws an error.',
        check: `node -e "import('./src/split.js').then(({ split }) => assert.throws(() => split(100, [])))"`,
      },
      { text: 'Other splits are as before.', check: testsOf('split') },
    ],
  },
  {
    id: '008',
    slug: 'command-line',
    title: 'Settle up from the command line',
    state: 'backlog',
    priority: 'medium',
    dependsOn: ['006'],
    files: moduleAndTest('cli'),
    requirements: ['Given a JSON file of expenses, print the payments that settle them.'],
    constraints: ['Use only what comes with Node.'],
    context: 'So far this is a library, and nobody on the trip wants to write a script.',
    criteria: [
      { text: 'Each payment is printed on its own line.', check: testsOf('cli') },
      { text: 'A missing file is named in a one-line error.' },
    ],
  },
  {
    id: '009',
    slug: 'weighted-shares',
    title: 'Let a child count as half a share',
    state: 'backlog',
    priority: 'low',
    files: moduleAndTest('weights'),
    requirements: ['Share an amount in proportion to a weight for each person.'],
    constraints: ['Work in whole cents throughout.'],
    context: 'Families would rather not pay a full share of dinner for a four-year-old.',
    criteria: [
      { text: 'Half the weight pays half as much.', check: testsOf('weights') },
      { text: 'The shares still add up to the amount.' },
    ],
  },
  {
    id: '010',
    slug: 'decimal-comma',
    title: 'Accept a decimal comma in amounts',
    state: 'draft',
    priority: 'medium',
    files: moduleAndTest('money'),
    requirements: ['Read "12,50" as the same amount as "12.50".'],
    constraints: ['Keep writing amounts with a point.'],
    context: 'Half of the group types a comma, because their phone keyboard offers nothing else.',
    criteria: [
      {
        text: 'An amount with a comma is read as cents.',
        check: `node -e "import('./src/money.js').then(({ parseAmount }) => assert.equal(parseAmount('12,50'), 1250))"`,
      },
      { text: 'Amounts with a point are read as before.', check: testsOf('money') },
    ],
  },
  {
    id: '011',
    slug: 'recurring-expenses',
    title: 'Repeat an expense every month',
    state: 'draft',
    priority: 'low',
    files: ['src/recurring.js'],
    requirements: ['Enter the rent once and have it count every month.'],
    constraints: [],
    context: 'Flatmates have asked for it.',
    criteria: [{ text: 'TBD' }],
  },
];
