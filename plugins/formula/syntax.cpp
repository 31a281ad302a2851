// Python's grammar of expressions, by precedence climbing.
#include "formula/syntax.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>

#include "formula/functions.hpp"
#include "formula/tokens.hpp"
#include "input_limits.hpp"

namespace onepath::formula {
namespace {

enum Level {
  either,
  both,
  negation,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  sign
};

struct Spelling {
  std::string_view text;
  Level level;
  const char* function;
};

constexpr Spelling infixes[] = {{"or", either, "logical_or"},  {"||", either, "logical_or"},
                                {"and", both, "logical_and"},  {"&&", both, "logical_and"},
                                {"<", comparison, "less"},     {"<=", comparison, "less_equal"},
                                {">", comparison, "greater"},  {">=", comparison, "greater_equal"},
                                {"==", comparison, "equal"},   {"!=", comparison, "not_equal"},
                                {"|", bit_or, "bitwise_or"},   {"^", bit_xor, "bitwise_xor"},
                                {"&", bit_and, "bitwise_and"}, {"<<", shift, "left_shift"},
                                {">>", shift, "right_shift"},  {"+", sum, "add"},
                                {"-", sum, "subtract"},        {"*", product, "multiply"},
                                {"/", product, "divide"},      {"//", product, "floor_divide"},
                                {"%", product, "remainder"}};

constexpr Spelling prefixes[] = {{"not", negation, "logical_not"},
                                 {"!", sign, "logical_not"},
                                 {"-", sign, "negative"},
                                 {"+", sign, "positive"},
                                 {"~", sign, "invert"}};

template <class T, class... Base>
std::errc read_all(std::string_view text, T& value, Base... base) {
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base...);
  return end == text.end() ? problem : std::errc::invalid_argument;
}

int base_of(std::string_view digits) {
  if (digits.size() < 3 || digits[0] != '0') return 10;
  switch (digits[1] | 0x20) {
    case 'b': return 2;
    case 'o': return 8;
    case 'x': return 16;
    default: return 10;
  }
}

// An integer that is too large for int64 is a float.
std::optional<Number> number_in(std::string text) {
  std::erase(text, '_');
  const int base = base_of(text);
  std::int64_t whole = 0;
  if (read_all(std::string_view(text).substr(base == 10 ? 0 : 2), whole, base) == std::errc()) {
    return whole;
  }
  const bool is_imaginary = (text.back() | 0x20) == 'j';
  if (is_imaginary) text.pop_back();
  double real = 0;
  const std::errc problem = read_all(text, real);
  if (problem == std::errc::invalid_argument) return std::nullopt;
  if (problem != std::errc() && text.find('-') == std::string::npos) {
    real = std::numeric_limits<double>::infinity();
  }
  return is_imaginary ? Number(Imaginary{real}) : Number(real);
}

class Parser {
 public:
  explicit Parser(Syntax& syntax) : syntax_(syntax), tokens_(tokens_of(syntax.text)) {}

  void parse() {
    if (const std::size_t most = limits::formula_tokens.value(); tokens_.size() > most + 1)
      refuse(tokens_[most], "the formula has " + limits::formula_tokens.refusal());
    expression();
    if (peek().kind == Token::Kind::end) return;
    refuse(peek(),
           is_at(")") || is_at("]") ? "this bracket was never opened" : "expected an operator");
  }

 private:
  [[noreturn]] void refuse(const Token& token, std::string_view problem) const {
    refuse_at(syntax_.text, token.place, problem);
  }

  const Token& peek() const { return tokens_[next_]; }
  bool is_at(std::string_view text) const {
    return peek().kind != Token::Kind::quoted && peek().text == text;
  }

  bool accept(std::string_view text) {
    const bool is_there = is_at(text);
    next_ += is_there ? 1 : 0;
    return is_there;
  }

  void expect(std::string_view text) {
    if (!accept(text)) refuse(peek(), fmt::format("expected '{}'", text));
  }

  const Spelling* accept_any(std::span<const Spelling> spellings, int lowest) {
    for (const Spelling& spelling : spellings) {
      if (spelling.level >= lowest && accept(spelling.text)) return &spelling;
    }
    return nullptr;
  }

  std::size_t add(Node node) {
    syntax_.nodes.push_back(std::move(node));
    return syntax_.nodes.size() - 1;
  }

  std::size_t add_call(const Token& token, std::string name, std::vector<std::size_t> arguments) {
    return add({Node::Kind::call, token.place, std::move(name), {}, std::move(arguments)});
  }

  std::size_t expression() {
    const std::size_t value = operation(either);
    const Token& token = peek();
    if (!accept("if")) return value;
    const std::size_t condition = operation(either);
    expect("else");
    ++depth_;
    const std::size_t otherwise = expression();
    --depth_;
    return add_call(token, "where", {condition, value, otherwise});
  }

  // All that is joined by operators of that level or a tighter one.
  std::size_t operation(int lowest) {
    if (++depth_ > deepest_) refuse(peek(), "the formula has " + limits::nesting.refusal());
    std::size_t left = unary(lowest);
    std::optional<std::size_t> compared;  // the b of a < b, for a < b < c
    while (true) {
      const Token& token = peek();
      const Spelling* infix = accept_any(infixes, lowest);
      if (infix == nullptr) break;
      const std::size_t right = operation(infix->level + 1);
      const bool is_chain = compared && infix->level == comparison;
      const std::size_t joined =
          add_call(token, infix->function, {is_chain ? *compared : left, right});
      left = is_chain ? add_call(token, "logical_and", {left, joined}) : joined;
      compared = infix->level == comparison ? std::optional(right) : std::nullopt;
    }
    --depth_;
    return left;
  }

  std::size_t unary(int lowest) {
    const Token& token = peek();
    if (const Spelling* prefix = accept_any(prefixes, lowest)) {
      return add_call(token, prefix->function, {operation(prefix->level)});
    }
    std::size_t base = atom();
    while (is_at("[")) base = subscript(base);
    const Token& power = peek();
    return accept("**") ? add_call(power, "power", {base, operation(sign)}) : base;
  }

  std::size_t atom() {
    if (accept("(")) {
      const std::size_t inner = expression();
      expect(")");
      return inner;
    }
    const Token& token = tokens_[next_++];
    const std::string text(token.text);
    switch (token.kind) {
      case Token::Kind::number:
        if (const auto number = number_in(text)) {
          return add({Node::Kind::number, token.place, {}, *number});
        }
        refuse(token, fmt::format("'{:.40}' is no number", text));
      case Token::Kind::parameter: return add({Node::Kind::parameter, token.place, text});
      case Token::Kind::word:
        if (accept("(")) return call(token);
        [[fallthrough]];
      case Token::Kind::quoted: return add({Node::Kind::name, token.place, text});
      default: refuse(token, "expected a number, a name or '('");
    }
  }

  std::size_t call(const Token& token) {
    std::vector<std::size_t> arguments;
    while (!accept(")")) {
      arguments.push_back(expression());
      if (!is_at(")") && !accept(",")) refuse(peek(), "expected ',' or ')'");
    }
    const std::string name(without_module(token.text));
    if (const auto problem = objection_to_call(name, arguments.size())) refuse(token, *problem);
    return add_call(token, name, std::move(arguments));
  }

  std::optional<std::size_t> bound() {
    if (is_at(":") || is_at(",") || is_at("]") || accept("None")) return std::nullopt;
    return expression();
  }

  Selector selector() {
    using Kind = numeric::Subscript::Kind;
    if (accept("...")) return {Kind::ellipsis};
    if (accept("newaxis") || accept("np.newaxis")) return {Kind::new_axis};
    if (is_at(",") || is_at("]")) refuse(peek(), "expected an index or a slice");
    Selector item{.start = bound()};
    if (!accept(":")) return {item.start ? Kind::index : Kind::new_axis, item.start};
    item.stop = bound();
    if (accept(":")) item.step = bound();
    return item;
  }

  std::size_t subscript(std::size_t base) {
    Node node{.kind = Node::Kind::subscript, .place = tokens_[next_++].place, .children = {base}};
    do {
      node.selectors.push_back(selector());
    } while (accept(",") && !is_at("]"));
    expect("]");
    return add(std::move(node));
  }

  Syntax& syntax_;
  const std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;
  std::size_t deepest_ = limits::nesting.value();
};

}  // namespace

Syntax Syntax::parse(std::string text) {
  Syntax syntax{std::move(text), {}};
  Parser(syntax).parse();
  return syntax;
}

bool Syntax::has_subscripts() const {
  return std::ranges::count(nodes, Node::Kind::subscript, &Node::kind) > 0;
}

bool Syntax::asks_about_grid() const {
  return std::ranges::any_of(nodes, [](const Node& node) {
    return node.kind == Node::Kind::call && is_about_grid(node.name);
  });
}

}  // namespace onepath::formula
