# What jq users reach for, where jaq lacks it or differs.

def _cells(quote):
  map(if type == "string" then quote
      elif type == "array" or type == "object" then error("a cell cannot be an \(type)")
      end);
def _replace($old; $new): split($old) | join($new);

def join($separator):
  [.[] | if . == null then "" else tostring end] | .[:-1][] += $separator | add // "";
def @csv: _cells("\"" + _replace("\""; "\"\"") + "\"") | join(",");
def @tsv:
  _cells(_replace("\\"; "\\\\") | _replace("\t"; "\\t") | _replace("\n"; "\\n") | _replace("\r"; "\\r"))
  | join("\t");

def IN(values): . as $wanted | any(values; . == $wanted);
def IN(source; values): any(source | IN(values); .);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);

# The built-ins that may never end, with the guard that `recursion.rs` gives a filter's own.
def repeat(f): def rec: _step | f, rec; rec;
def recurse(f): def rec: _step | ., (f | rec); rec;
def recurse(f; cond): recurse(f | select(cond));
def while(cond; update): def rec: _step | if cond then ., (update | rec) else empty end; rec;
def until(cond; update): def rec: _step | if cond then . else update | rec end; rec;
