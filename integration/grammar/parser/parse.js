// Checks statements against ANTLR's T-SQL and PL/SQL grammars. See bridge_test.go for the protocol;
// the session names the grammar.
const { antlr4tsSQL, SQLDialect } = require("antlr4ts-sql");
const { BailErrorStrategy, Token } = require("antlr4ts");
const { PredictionMode } = require("antlr4ts/atn/PredictionMode");

function parse(grammar, sql, mode) {
  const stop = {
    syntaxError(_recognizer, _symbol, line, column, message) {
      throw new Error(`line ${line}:${column} ${message.slice(0, 200)}`);
    },
  };
  const tool = new antlr4tsSQL(SQLDialect[grammar]);
  const tokens = tool.getTokens(sql, [stop]);
  const parser = tool.getParser(tokens, [stop]);
  parser.interpreter.setPredictionMode(mode);
  if (mode === PredictionMode.SLL) parser.errorHandler = new BailErrorStrategy();
  tool.getParseTree(parser);
  if (tokens.LA(1) !== Token.EOF) throw new Error(`unread text from ${tokens.LT(1).text}`);
}

function check(grammar, sql) {
  try {
    parse(grammar, sql, PredictionMode.SLL); // much faster, and never accepts more
  } catch {
    parse(grammar, sql, PredictionMode.LL);
  }
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [grammar, sql] = line.split(" ");
  try {
    check(grammar, Buffer.from(sql, "base64").toString());
    console.log("done");
  } catch (error) {
    console.log("error " + Buffer.from(error.message).toString("base64"));
  }
});
