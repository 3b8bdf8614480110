//! Declares a set of templates that all read one value.

/// Declares a struct for each template, and a function that renders them all as files.
///
/// `fn files(package: Package);` names that function, and the value that its templates and paths
/// read. Each row is a struct's name, its template and the file's path.
///
/// The caller writes `#[derive(Template)]` itself. askama finds templates relative to the file that
/// names its derive, so naming it here would fail whenever this crate is built as a dependency.
#[doc(hidden)]
#[macro_export]
macro_rules! templates {
    (
        fn $function:ident($value:ident: $type:ident);
        #$derive:tt
        $($name:ident $source:literal => $path:expr,)*
    ) => {
        $(
            #$derive
            #[template(path = $source, escape = "none")]
            struct $name<'a> {
                #[allow(dead_code, reason = "some files are the same for every value")]
                $value: &'a $type<'a>,
            }
        )*

        fn $function($value: &$type<'_>) -> Result<Vec<$crate::render::File>, $crate::Error> {
            Ok(vec![$($crate::render::File::render($path, &$name { $value })?),*])
        }
    };
}
