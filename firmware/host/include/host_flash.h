// The flash that keeps Preferences and EEPROM, as values by name. The rig holds a copy, which outlives a reboot.
#pragma once

#include <map>
#include <string>

const std::map<std::string, std::string> &hostFlash();
void hostStore(const std::string &key, const std::string &value);
bool hostErase(const std::string &key);
