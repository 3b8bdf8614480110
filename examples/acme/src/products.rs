//! Products: numbered pages, a form, uploads, and a handler that says how to undo itself.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::quote;

pub fn commands() -> Commands {
    commands![List, Create, Reprice, Delete, AddPhoto, Import]
}

#[model]
struct Product {
    sku: String,
    name: String,
    cents: u64,
    photos: u32,
}

/// List products.
#[command(get = "/products", data = "/items", output = Vec<Product>, paginate(page = "page", total = "/total"))]
struct List {
    /// Only names that contain this.
    #[arg(query = "q")]
    search: Option<String>,
}

/// Add a product.
#[command(post = "/products", body = "form", output = Product)]
struct Create {
    /// Its code.
    #[arg(positional, pattern = "^[a-z0-9-]+$", example = "teapot")]
    sku: String,
    /// What customers see.
    name: String,
    /// Its price.
    cents: u64,
}

/// Set a product's price.
#[command]
struct Reprice {
    /// Its code.
    #[arg(positional)]
    sku: String,
    /// The new price.
    cents: u64,
}

impl Run for Reprice {
    type Output = Reply<Product>;

    async fn run(self, cx: &Context) -> Result<Reply<Product>> {
        let before: Product = cx.get("/products/{sku}").param("sku", &self.sku).await?;
        let after =
            cx.patch("/products/{sku}").param("sku", &self.sku).field("cents", self.cents).await?;
        let undo = format!("acme products reprice {} --cents {}", quote(&self.sku), before.cents);
        Ok(Reply::new(after).rollback(undo))
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        let product: Product = cx.get("/products/{sku}").param("sku", &self.sku).await?;
        Ok(json!({"from": product.cents, "to": self.cents}))
    }
}

/// Delete a product.
#[command(delete = "/products/{sku}")]
struct Delete {
    /// Its code.
    #[arg(positional)]
    sku: String,
}

#[model]
struct Photo {
    file_name: String,
    bytes: u64,
}

/// Attach a photo.
#[command(post = "/products/{sku}/photos", body = "multipart", output = Photo)]
struct AddPhoto {
    /// The product's code.
    #[arg(positional)]
    sku: String,
    /// The image.
    photo: Upload,
}

/// Add products from sku,name,cents lines.
#[command(post = "/product-imports", body = "raw", output = Vec<Product>)]
struct Import {
    /// The csv file.
    #[arg(whole_body)]
    file: Upload,
}
