const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** English words that only hold a sentence together. */
export const GRAMMAR_WORDS = setOf(`
  a about after again all also although am an and another any are as at be because been before being both but by can
  cannot could did didn do does doesn don during each either even every for from had has have having he her here his
  how however i if in instead into is isn it its itself just may me might more most much must my neither no nor not
  now of off on once one only onto or other our out over own per rather s same she should since so some still such t
  than that the their them then there these they this those though through to too under until up us very via was wasn
  we were what when where whether which while who whose why will with within without would yet you your`);

/** Words with which any report says that something went wrong or could be better, whatever its subject. */
export const COMPLAINT_WORDS = setOf(`
  fail fails failed failing failure failures error errors fault faults problem issue cause causes caused causing forced forcing
  prevent prevents prevented avoid avoids avoided help helps helped helper helpers fix fixes fixed workaround
  need needs needed require requires required requiring try tried trying attempt attempts attempted retry
  use uses used using make makes making made get gets got run runs ran running return returns returned
  work works worked document documented clear clearer`);
