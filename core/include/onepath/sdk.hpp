// The C++ SDK for plugins: header-only, over the C interface of abi.h. See docs/plugins.md.
#pragma once

#include <onepath/sdk/call.hpp>
#include <onepath/sdk/declaration.hpp>
#include <onepath/sdk/elements.hpp>
#include <onepath/sdk/params.hpp>
#include <onepath/sdk/primitives.hpp>
#include <onepath/sdk/registration.hpp>
