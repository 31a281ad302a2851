// Turns the text of files into UTF-8, for names and for messages.
#pragma once

#include <string>

#include "files/bytes.hpp"

namespace onepath::codec {

// The encoding has iconv's name. Throws for bytes that are not of it.
std::string to_utf8(std::string_view text, const char* encoding);

// For text of no stated encoding: what is not UTF-8 is taken for Latin-1.
std::string as_utf8(std::string_view text);

// A short stretch of a file, in quotes, that is safe to put in a message.
std::string excerpt(std::string_view text);

// Excerpts with commas between them, cut short if they are many.
std::string listed(const std::vector<std::string>& names);

}  // namespace onepath::codec
