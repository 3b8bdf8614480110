//! Settings that every command also takes as a flag, such as `--org`.

use super::{Command, Flag, Manifest, Param, Setting, YIELDING_PREFIX};

impl Setting {
    /// Its name as a flag, without the dashes: `base-url` for `base_url`.
    pub fn flag(&self) -> String {
        self.key.replace('_', "-")
    }

    /// The longer name of that flag, which works beside any argument.
    pub fn long_flag(&self) -> String {
        format!("{YIELDING_PREFIX}{}", self.flag())
    }

    /// The flag's name on `command`: the [longer one](Setting::long_flag) if an argument has the
    /// usual one.
    pub fn flag_for(&self, command: &Command) -> String {
        let usual = self.flag();
        if command.has_flag(&usual) { self.long_flag() } else { usual }
    }

    /// What stands for the flag's value in the help: `URL` for `base_url`.
    pub fn value_name(&self) -> String {
        self.key.rsplit('_').next().unwrap_or_default().to_ascii_uppercase()
    }
}

impl Command {
    /// Whether `--name` is a spelling of one of its arguments.
    pub fn has_flag(&self, name: &str) -> bool {
        self.params.iter().any(|param| {
            let mut spellings = [&param.flag, &param.name].into_iter().chain(&param.aliases);
            spellings.any(|it| it == name) || name.strip_prefix("no-") == Some(&param.flag)
        })
    }

    /// The argument that has the name of the flag of `setting`, and which that setting fills. To a
    /// caller the two are one flag.
    pub fn twin_of(&self, setting: &Setting) -> Option<&Param> {
        let mut filled = self.params.iter().filter(|it| it.setting.as_ref() == Some(&setting.key));
        filled.find(|param| param.flag == setting.flag())
    }
}

impl Manifest {
    /// Refuses a flag for `setting`, with a sentence that says why.
    pub fn check_setting_flag(&self, setting: &Setting) -> Result<(), String> {
        const FRAMEWORK_SETTINGS: &[&str] =
            &["base_url", "client_cert", "client_id", "client_key", "issuer"];
        let (key, flag) = (&setting.key, setting.flag());
        let is_taken = Flag::named(&flag).is_some() || flag.starts_with(YIELDING_PREFIX);
        if is_taken || flag == "version" {
            return Err(format!("the setting `{key}` cannot be a flag, as --{flag} is taken"));
        }
        let mut secrets = self.auth.iter().flat_map(|auth| &auth.bindings);
        let is_allowed = if FRAMEWORK_SETTINGS.contains(&key.as_str()) {
            !secrets.any(|binding| binding.secret.eq_ignore_ascii_case(key))
        } else {
            self.check_argument_setting(key).is_ok()
        };
        if !is_allowed || key.starts_with('_') {
            return Err(format!(
                "the setting `{key}` cannot be a flag: it must be in snake case, and name neither \
                 a credential nor a variable of the framework"
            ));
        }
        Ok(())
    }

    /// Adds the settings that only a flag has declared to those that it has.
    pub fn declare_flag_settings(&mut self) {
        for setting in &self.setting_flags {
            if self.settings.iter().all(|known| known.key != setting.key)
                && self.check_setting_flag(setting).is_ok()
            {
                self.settings.push(setting.clone());
            }
        }
    }
}
