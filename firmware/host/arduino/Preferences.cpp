// A value is kept under "namespace/key", as its type's name, a zero, and its bytes.
#include <Preferences.h>
#include <host_flash.h>

static const size_t LONGEST_NAME = 15;  // NVS_KEY_NAME_MAX_SIZE, less its zero

static bool isName(const char *name) { return name && *name && strlen(name) <= LONGEST_NAME; }
static std::string pathOf(const String &space, const char *key) { return std::string(space.c_str()) + "/" + key; }

bool Preferences::begin(const char *name, bool readOnly, const char *) {
  if (space_.length() || !isName(name)) return false;
  const bool exists = hostFlash().count(pathOf(name, ""));
  if (readOnly && !exists) return false;
  if (!exists) hostStore(pathOf(name, ""), "");
  space_ = name;
  readOnly_ = readOnly;
  return true;
}

bool Preferences::isKey(const char *key) { return isName(key) && hostFlash().count(pathOf(space_, key)); }
bool Preferences::remove(const char *key) { return !readOnly_ && isKey(key) && hostErase(pathOf(space_, key)); }

bool Preferences::clear() {
  if (readOnly_ || !space_.length()) return false;
  const std::string start = pathOf(space_, "");
  for (const auto &entry : std::map<std::string, std::string>(hostFlash())) {
    if (entry.first != start && entry.first.rfind(start, 0) == 0) hostErase(entry.first);
  }
  return true;
}

size_t Preferences::put(const char *key, const char *type, const void *bytes, size_t size) {
  if (readOnly_ || !space_.length() || !isName(key)) return 0;
  hostStore(pathOf(space_, key), std::string(type, strlen(type) + 1).append(static_cast<const char *>(bytes), size));
  return size;
}

size_t Preferences::get(const char *key, const char *type, void *into, size_t room) {
  if (!isKey(key)) return 0;
  const std::string &value = hostFlash().at(pathOf(space_, key));
  const size_t start = strlen(type) + 1;
  if (strcmp(value.c_str(), type) || value.size() - start > room) return 0;
  if (into) value.copy(static_cast<char *>(into), room, start);
  return value.size() - start;
}

size_t Preferences::putString(const char *key, const String &text) {
  return put(key, "text", text.c_str(), text.length() + 1) ? text.length() : 0;
}

String Preferences::getString(const char *key, String otherwise) {
  std::string text(get(key, "text", nullptr, SIZE_MAX), 0);
  return getString(key, &text[0], text.size()) ? String(text.c_str()) : otherwise;
}
