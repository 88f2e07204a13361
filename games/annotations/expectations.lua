---@meta _
-- Expectations: only in `tests/NAME.expect.lua`, beside a recording.

---@class Compared
---@field fields? string|string[]
---@field events? string|string[]

---Holds the match to the recording in these alone.
---@param parts Compared
function compare(parts) end

---@class ExpectationOptions
---@field tick? integer When it must hold. The default is the end.

---@param name string
---@param options ExpectationOptions
---@param check fun(): any Fails by `expect`, or by returning false or nil.
---@overload fun(name: string, check: fun(): any)
function expectation(name, options, check) end
